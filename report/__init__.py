"""The course's reports, the figures in them, and the build of the hand-in."""
