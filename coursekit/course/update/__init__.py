"""Brings a release into a course folder, by merging three versions: before, the lecturer's and ours."""
