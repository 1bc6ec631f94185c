"""Judges one notebook: points need evidence, and every other failure is a question for the lecturer.

`examination` leads through the steps: `run` the notebook, gather `evidence`, `decide`, and `explain`.
"""
