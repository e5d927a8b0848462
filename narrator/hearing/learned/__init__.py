"""A recogniser that learns one host's voice from a short lesson, in any language.

- `plan` lists the lines of a lesson, and `judging` says whether a take of one will do.
- `lesson` holds the takes, and `store` says where they are kept and for which hosts.
- `verdict` ends a lesson: it scores every recogniser, and fits and stores the host's templates.
- `recogniser` hears with those templates, and refines them in play.

`plan`, `store` and `weights` load no numpy.
"""
