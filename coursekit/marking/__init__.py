"""The marking page of `course review`: shows what needs the lecturer, and turns each step into decisions."""
