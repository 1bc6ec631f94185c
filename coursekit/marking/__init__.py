"""The marking page of `course review`: shows what needs the lecturer, and turns her steps into decisions."""
