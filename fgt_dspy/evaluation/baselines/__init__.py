"""The ways to prompt that guidelines are compared with, one file each."""
