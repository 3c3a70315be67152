"""The accurate resolver: a small trained head over a frozen transformer."""
