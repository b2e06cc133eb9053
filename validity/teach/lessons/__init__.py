"""A course on Kane's argument-based approach. Its arguments, pages and notes are in text/."""

from validity.teach.lessons.answers import answers
from validity.teach.lessons.course import LESSONS, find_lesson
from validity.teach.lessons.handout import ARGUMENT, PAGE, Handout

__all__ = ["ARGUMENT", "LESSONS", "PAGE", "Handout", "answers", "find_lesson"]
