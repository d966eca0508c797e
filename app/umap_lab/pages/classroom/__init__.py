"""The pages of a class: joining, the student, the teacher and the projector."""
