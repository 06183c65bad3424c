"""What both terminal modes show and allow. A presenter holds what a mode needs, and the mode only draws it."""
