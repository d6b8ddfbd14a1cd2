"""What a slow command shows while it works."""

import io
import sys
import threading

import pytest

from steps.base import progress_line
from steps.base.slow_work import counted, working
from tests.site import eventually


@pytest.mark.parametrize("is_terminal", [True, False])
def test_slow_work_is_shown_and_leaves_a_terminal_clean(monkeypatch, is_terminal):
    monkeypatch.setattr(sys, "stderr", screen := io.StringIO())
    monkeypatch.setattr(screen, "isatty", lambda: is_terminal)
    for name in ("IN_A_TERMINAL", "IN_A_LOG"):
        monkeypatch.setattr(progress_line, name, (0.001, 0.001))

    def shows(words):
        eventually(lambda: words in screen.getvalue())

    with progress_line.showing_progress():
        with working("Reading \x1b[2Jthe file"):
            stage = threading.Thread(target=next, args=[in_a_stage := counted("A stage", "ab")])
            stage.start()
            stage.join()
            shows("Reading the file (")
            in_a_stage.close()
            for number in counted("Adopting posts", range(1200)):
                with working("One post"):
                    if number == 1100:
                        shows("Adopting posts: 1,100 of 1,200 (")
        shown = screen.getvalue()
    assert "A stage" not in shown and "One post" not in shown and shown == screen.getvalue()
    assert shown.endswith(" \r") and "\n" not in shown if is_terminal else "\r" not in shown
