"""Line mode: plain text with no escape codes, for screen readers and scripts."""
