"""Model-written tables of knowledge that does not depend on a teacher's text, and their validation."""
