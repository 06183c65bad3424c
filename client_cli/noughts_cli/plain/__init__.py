"""Line mode, which `--plain` asks for: text with no escape codes, for screen readers and scripts."""
