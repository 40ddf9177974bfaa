"""Scorecards: rules and straight effects whose points are added."""
