"""The HTML player in a real browser, and `mlgui.show` in a real Jupyter kernel."""

import os
import shutil
from pathlib import Path

import pytest

import algorithms
from dev import BROWSERS
from mlgui.export import player
from tests.support.programs import TEN_LINES, T, X

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        (pytest.fail if os.getenv("MLGUI_NEEDS_BROWSER") else pytest.skip)("no Chromium is on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a file, and afterwards checks that it met no error and asked for nothing else."""
    page, trouble = browser.new_page(viewport={"width": 1100, "height": 650}), []
    page.on("pageerror", trouble.append)
    page.on("console", trouble.append)
    page.on(
        "request",
        lambda request: request.url.startswith(("file:", "data:")) or trouble.append(request),
    )

    def visit(html):
        (tmp_path / "page.html").write_text(html, "utf-8")
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield visit
    page.close()
    assert not trouble


def record(preset, id, last, **parameters):
    from PySide6.QtCore import QSize

    from mlgui.document.scene import Scene
    from mlgui.export.run_picture import RunPicture
    from mlgui.export.web_page import SIDE_SIZE
    from mlgui.export.work import finish

    picture = RunPicture(Scene.of_preset(preset, id, **parameters), QSize(*SIDE_SIZE))
    picture.show(last)
    run = finish(player.recorded(picture))
    picture.close()
    return run, picture.frames[0]


@pytest.fixture(scope="module")
def moons(qapp):
    return record("moons", "svc", 6)


def test_several_runs_on_a_page_play_step_and_scrub(moons, visit):
    from playwright.sync_api import expect

    from mlgui.export.web_page import web_page

    (run, frame), (other, _) = moons, record("blobs", "kmeans", 2)
    page = visit(web_page("A <deck>", [run, "<p>Between</p>", other]))
    first, second = page.locator(".player").all()
    counter = first.locator("output")
    expect(counter).to_have_text("Step 0 of 6")
    start = first.locator("img").get_attribute("src")
    for key, step in (("ArrowRight", 1), ("End", 6), ("ArrowLeft", 5), ("Home", 0)):
        page.keyboard.press(key)
        expect(counter).to_have_text(f"Step {step} of 6")
    first.get_by_label("Forward").click()
    expect(counter).to_have_text("Step 1 of 6")
    first.locator("input").click()  # in its middle
    expect(counter).to_have_text("Step 3 of 6")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Space")
    expect(counter).to_have_text("Step 6 of 6")
    expect(first.locator(".account")).to_contain_text(frame.explanation.text)
    assert first.locator(".working").count() == len(frame.explanation.working)
    assert first.locator("img").get_attribute("src") != start
    assert first.locator("img").evaluate("img => img.decode().then(() => img.naturalWidth)") == 620
    assert first.locator("mfrac").first.bounding_box()["height"] > 25
    first.get_by_label("Progress curve").click(position={"x": 59, "y": 40})
    expect(counter).to_have_text("Step 0 of 6")
    second.locator("img").click()
    page.keyboard.press("End")
    expect(second.locator("output")).to_have_text("Step 2 of 2")
    expect(counter).to_have_text("Step 0 of 6")
    assert page.locator("h1").inner_text() == "A <deck>"


def test_a_large_run_keeps_fewer_steps(moons, monkeypatch):
    whole = len(moons[0].packed)
    monkeypatch.setattr(player, "MOST_BYTES", whole - 1)
    assert len(record("moons", "svc", 6)[0].packed) < 0.8 * whole


def test_text_in_a_formula_stays_text():
    assert "<script" not in player.mathml(r"\text{<script>alert(1)</script>} < 2")


@pytest.mark.thorough
def test_show_in_a_kernel_with_no_display(visit, tmp_path):
    from jupyter_client.manager import KernelManager
    from playwright.sync_api import expect

    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    env = {name: value for name, value in os.environ.items() if name not in hidden}
    env |= {"PYTHONPATH": str(Path(algorithms.__file__).parents[1]), "IPYTHONDIR": str(tmp_path)}
    manager, outputs = KernelManager(connection_file=str(tmp_path / "kernel.json")), []
    manager.start_kernel(env=env, cwd=tmp_path)
    client = manager.client()

    def run(cell):
        reply = client.execute_interactive(cell, output_hook=outputs.append, timeout=120)
        assert reply["content"]["status"] == "ok", reply["content"].get("evalue")

    try:
        client.start_channels()
        client.wait_for_ready(60)
        run("SAY = '</script><i>'\ndef say(n): print(SAY, n)")
        run(TEN_LINES.replace("        yield", "        say(n)\n        yield"))
        run(f"import mlgui, sys; shown = mlgui.show(train, {X}, {T}, rate=0.5); shown")
        run("shown.save('run.html'); shown.save('run.png'); import asyncio; await asyncio.sleep(0)")
        run("assert 'PySide6' not in sys.modules and get_ipython().kernel.eventloop is None")
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    (shown,) = [each["content"]["data"] for each in outputs if each["msg_type"] == "execute_result"]
    assert "image/png" in shown and (tmp_path / "run.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "run.html").read_text("utf-8").startswith("<!DOCTYPE html>")
    cell = visit('<meta charset="utf-8">' + shown["text/html"]).frame_locator("iframe")
    cell.get_by_label("Forward").click()
    expect(cell.locator("li.active")).to_contain_text("yield")
    expect(cell.locator("pre")).to_have_text("</script><i> 0")
    expect(cell.locator("tr", has_text="(2,)").first).to_contain_text("1, 0.5")
