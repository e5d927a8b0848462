"""The process that ends a lesson. It loads every recogniser, and their memory goes when it does."""

from narrator.child import Parent
from narrator.errors import Problem
from narrator.hearing.learned.lesson import Lesson
from narrator.hearing.learned.verdict import finish

if __name__ == "__main__":
    with Parent() as asker:
        request = asker.receive()
        assert isinstance(request, tuple)
        host, language, settings = request
        try:
            lesson = Lesson.open(host, language)
            asker.send((finish(lesson, settings), lesson.templates))
        except Problem as problem:
            asker.send(problem)
