"""Brings what a release ships into a course folder, by merging three versions: before, hers and ours."""
