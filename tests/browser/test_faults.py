"""A lost server, a second tab, cancelled work, and servers that share nothing."""

import shutil
import subprocess
import time

import numpy as np
import psutil
import pytest

from tests.browser.agreement import assert_agrees
from tests.browser.driver import free_port, serving, wait_until_listening

POINTS = "#fit-plot .tracetrain .point"
SLOW = {
    "data": {"source": {"kind": "sample", "count": 50_000}},
    "recipe": {"basis": {"kind": "hidden_layer", "count": 60}, "search": {"kind": "descent", "steps": 1000}},
}
NGINX = """
daemon off; master_process off; pid {folder}/pid; error_log {folder}/errors; events {{}}
http {{
  access_log off;
  client_body_temp_path {folder}; proxy_temp_path {folder};
  fastcgi_temp_path {folder}; uwsgi_temp_path {folder}; scgi_temp_path {folder};
  upstream playground {{ server 127.0.0.1:{first}; server 127.0.0.1:{second}; }}
  server {{ listen 127.0.0.1:{port}; client_max_body_size 205m; location / {{ proxy_pass http://playground; }} }}
}}
"""


def test_the_page_outlives_its_server_in_mid_drag(visit):
    port = free_port()
    with serving(port=port) as (address, _):
        app = visit(at=address)
        app.page.mouse.move(*app.centre_of(POINTS, 4))
        app.page.mouse.down()
        app.page.mouse.move(*app.spot(0.4, 0.3), steps=3)
    app.page.mouse.move(*app.spot(0.4, 0.1), steps=3)
    app.page.mouse.up()
    app.page.mouse.click(*app.spot(0.8, 0.1))
    app.page.get_by_text("Disconnected").wait_for()
    assert app.page.locator("#marks span").count() == 2
    with serving(port=port):
        app.settle()
        assert not app.page.is_visible("#status")
        assert app.page.locator(POINTS).count() == 11
        assert [edit.cells["y"] for edit in app.scene.data.edits] == pytest.approx([1.6, 1.6], abs=0.03)
        assert_agrees(app)


def test_two_tabs_keep_their_own_work(app):
    app.type("recipe.basis.degree", 5)
    first, app.page = app.page, app.page.context.new_page()
    app.page.goto(app.url)
    app.settle()
    app.type("recipe.basis.degree", 8)
    for page, degree in ((app.page, 8), (first, 5)):
        app.page = page
        page.reload()
        app.settle()
        assert app.scene.recipe.basis.degree == degree


def test_long_work_shows_progress_and_really_stops_when_cancelled(visit):
    with serving() as (address, server):
        app = visit(at=address)
        before = app.scene
        app.set_scene(settle=False, **SLOW)
        app.page.wait_for_selector("#status progress[value]")
        app.page.click("#cancel")
        app.settle()
        assert app.scene == before
        assert_agrees(app)

        def work_done():
            return sum(each.cpu_times().user for each in psutil.Process(server.pid).children(recursive=True))

        for _ in range(40):
            start = work_done()
            time.sleep(0.5)
            if abs(work_done() - start) < 0.03:
                return
        pytest.fail("the server is still computing")


def start_one_slow_panel(app):
    recipe = {"basis": {"kind": "hidden_layer"}, "loss": {"kind": "absolute"}, "penalty": {"kind": "elastic_net"}}
    app.set_scene(settle=False, data=SLOW["data"], recipe=recipe, display={"panels": ["error", "residuals"]})
    app.page.wait_for_selector("#side [data-view=residuals] .canvas:not(.stale)")


def test_a_slow_panel_neither_holds_back_the_other_nor_takes_it_along_when_cancelled(app):
    start_one_slow_panel(app)
    app.page.click("#cancel")
    app.settle()
    assert app.page.locator("#side .refusal").all_text_contents() == ["Cancelled.", ""]


def test_undoing_while_one_panel_is_still_to_come_restores_both(app):
    start_one_slow_panel(app)
    app.page.click("#undo")
    app.settle()
    assert_agrees(app)


def test_two_servers_behind_nginx_serve_one_visitor_with_an_upload(visit, tmp_path):
    nginx = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if not nginx:
        pytest.skip("nginx is not installed")
    ports = {name: free_port() for name in ("first", "second", "port")}
    (tmp_path / "nginx.conf").write_text(NGINX.format(folder=tmp_path, **ports))
    x = np.linspace(0, 5, 4000)
    np.savetxt(tmp_path / "wave.csv", np.column_stack([x, np.sin(x)]), "%.6f", ",", header="t,height", comments="")
    with serving(port=ports["first"]), serving("--workers", "2", port=ports["second"]):
        proxy = subprocess.Popen([nginx, "-e", str(tmp_path / "errors"), "-c", str(tmp_path / "nginx.conf")])
        try:
            wait_until_listening(ports["port"], proxy)
            app = visit(at=f"http://127.0.0.1:{ports['port']}/")
            app.page.set_input_files("#data-file", tmp_path / "wave.csv")
            app.page.wait_for_selector("dialog[open]")
            app.page.keyboard.press("Escape")
            app.settle()
            errors = []
            for degree in (1, 4, 9):
                app.type("recipe.basis.degree", degree)
                errors.append(app.score("train RMSE"))
            assert app.scene.data.source.kind == "upload"
            fits = [np.polynomial.Polynomial.fit(x, np.sin(x), degree) for degree in (1, 4, 9)]
            assert errors == pytest.approx([np.std(np.sin(x) - each(x)) for each in fits], rel=0.05)
        finally:
            proxy.terminate()
            proxy.wait(10)
