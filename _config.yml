title: Modelle bewerten
author: Das Team von „Modelle bewerten“
course:
  url: ""          # where the book is online; the feedback then links to its sections
  impressum: ""    # link in the footer
  privacy: ""      # link in the footer
  published: [blatt0, blatt1, blatt2, blatt3, blatt4, blatt5, blatt6, blatt7]  # what students can open
  practice: [blatt0]  # these give their whole verdict in the notebook, and never count
  files: []        # further files that students get, such as solutions/blatt8/daten/*.csv
  credit: tutor    # partial credit, and a follow-on error costs once; or: all-or-nothing
  cpu_seconds: 5   # time limit per task

# The rest tells Jupyter Book how to build the site and seldom needs a change.
only_build_toc_files: true  # otherwise it would publish solutions/
exclude_patterns: [".*", solutions, results, submitted, autograded, "**/autograded"]
execute:
  execute_notebooks: cache
  timeout: 900     # seconds per cell
  show_tb: true
sphinx:
  config:
    language: de
    extensions: [coursekit.book.extension]
