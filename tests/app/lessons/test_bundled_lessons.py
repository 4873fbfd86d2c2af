"""Walks every scene of every bundled lesson with the clicker, and does each task by hand."""

import math

import pytest
from latex2mathml.converter import convert

from linexplorer.lessons import files
from linexplorer.lessons.quantities import QUOTED, filled, value_of
from linexplorer_app.controls.prose import MATHS
from linexplorer_app.controls.typeset import plain, typeset
from tests.app.lessons.playing import OBSTACLES, SOLUTIONS, collect, finish, next_scene

collect()
PATHS = list(files.bundled().values())


def check_words(window):
    teaching = window.teaching
    scene, now, band = teaching.course.scene, teaching.situation(), teaching.band
    for words, prose in ((scene.text, band.text), (scene.task, band.task)):
        assert not [each for each in QUOTED.findall(words) if math.isnan(value_of(each, now))]
        assert not set("{}$*\\") & set(prose.toPlainText())
        for match in MATHS.finditer(filled(words, now)):
            latex = match[1] or match[2]
            assert typeset(latex, 16, True) is not plain(latex, 16), latex
            assert "\\" not in convert(latex), latex  # an unknown command comes out as written
        assert not prose.verticalScrollBar().maximum()


def check_scene(window, number):
    course = window.teaching.course
    scene, views = course.scene, window.docks.on_screen
    assert scene.title
    assert scene.text
    assert {view.name for view in views} == set(scene.screen["places"])
    for view in views:
        is_meant = (number, scene.title, view.name) in OBSTACLES
        assert (view.obstacle is not None) == is_meant, view.obstacle
    check_words(window)
    assert bool(scene.task) == bool(scene.goal) == ((number, scene.title) in SOLUTIONS)
    if scene.task:
        assert not course.is_done
        SOLUTIONS[number, scene.title](window)
        finish(window)
        assert course.is_done
        assert course.scene is scene
        check_words(window)


@pytest.mark.parametrize("path", PATHS, ids=[path.stem for path in PATHS])
def test_every_scene_reads_well_and_every_task_can_be_done(open_window, path):
    window = open_window()
    window.resize(1366, 768)
    window.teaching.bundled[PATHS.index(path)].trigger()
    finish(window)
    course = window.teaching.course
    assert 4 <= course.count <= 8
    for place in range(course.count):
        assert course.place == place
        try:
            check_scene(window, int(path.name[:2]))
        except Exception as error:
            error.add_note(f"In scene {place + 1}, “{course.lesson.scenes[place].title}”")
            raise
        next_scene(window)
