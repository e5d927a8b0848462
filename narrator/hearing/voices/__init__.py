"""Who is speaking.

- `host_voice` is what a lesson or a sound check learned of the host, and `players` what the evening has of the others.
- `turns` cuts the sound where the speaker changes.
- `speakers` decides whether an utterance is the host's.
"""
