# A chapter's number is part of its title, so nothing here is numbered.
format: jb-book
root: book/index
parts:
  - caption: Start here
    chapters:
      - file: book/running
      - file: book/progress
      - glob: notebooks/00_*
  - caption: I. The multilayer perceptron
    chapters:
      - glob: notebooks/0[1-9]_*
      - glob: notebooks/10_*
  - caption: II. The convolutional network
    chapters:
      - glob: notebooks/1[1-3]_*
  - caption: III. Going deeper
    chapters:
      - glob: notebooks/1[4-9]_*
  - caption: IV. Today's networks
    chapters:
      - glob: notebooks/2[0-5]_*
  - caption: For teachers
    chapters:
      - file: book/teaching
      - file: book/routes
      - file: book/lessons
      - file: book/report
      - file: book/quizzes
      - file: book/grading
      - file: book/platforms
      - file: book/problems
      - file: book/projects
      - file: book/hosting
  - caption: Reference
    chapters:
      - file: book/refresher
      - file: book/notation
      - file: book/glossary
      - file: book/project
      - file: book/tables
      - file: book/reference
      - file: book/bibliography
