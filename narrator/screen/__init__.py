"""The screen as plain data, and what keys and touches mean. Nothing here needs pygame.

`controls.Controls` turns a press into actions, and `building.screen_of` turns a `scene.Scene` into a `model.Screen`.
"""
