"""Opens reports in headless Chromium and operates their controls."""

import html
import json
import os
import re
import shutil
import unittest

from support import SOURCE, TemporaryDirectoryTestCase

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
CHROMIUM_FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
                  "--disable-component-update", "--disable-sync", "--window-size=1400,1000",
                  "--virtual-time-budget=5000"]
SCRIPT_TEMPLATE = """<script>
const results = {errors: []};
window.onerror = (message) => results.errors.push(message);
const pressKey = (key) => document.dispatchEvent(new KeyboardEvent("keydown", {key}));
const setInputValue = (id, value) => {
  getElement(id).value = value;
  getElement(id).dispatchEvent(new Event("input"));
};
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const getVisibleRowTitles = () =>
  [...getElement("cases").children].filter((row) => !row.hidden).map((row) => row.title);
const hasDrawnPixels = (canvas) =>
  canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
window.onload = async () => { STEPS; document.body.textContent = JSON.stringify(results); };
</script>"""


@unittest.skipUnless(CHROMIUM, "Chromium is not installed")
class ReportTest(TemporaryDirectoryTestCase):
    def run_page_script(self, steps):
        """Runs JavaScript in the report, and returns the `results` object that it fills."""
        page = self.directory / "report/index.html"
        text = page.read_text()
        self.assertNotRegex(text, r"https?://")
        page.write_text(text.replace("</body>", SCRIPT_TEMPLATE.replace("STEPS", steps) + "</body>"))
        sandbox_flags = ["--no-sandbox"] if os.geteuid() == 0 else []
        dom = self.run_command(CHROMIUM, *CHROMIUM_FLAGS, *sandbox_flags, "--allow-file-access-from-files",
                               f"--user-data-dir={self.directory}/profile", "--dump-dom", page.as_uri()).stdout
        results = json.loads(html.unescape(re.search(r"(?s)<body>(.*)</body>", dom)[1]))
        self.assertEqual(results.pop("errors"), [])
        return results

    def test_player_starts_at_first_failing_frame_of_1000(self):
        scene = [SOURCE / "scenes/cube.json", "-r", "32", "--set", "/animation/length=1000"]
        self.run_animate(*scene, "--out", "expected")
        self.run_animate(*scene, "--frames", "700-710", "--wireframe", "--out", "expected")
        self.run_animate(*scene, "--reference", "expected", "--report", "report", exit_code=1)
        results = self.run_page_script("""
            const getFrameNumber = () => parseInt(getElement("position").textContent);
            results.start = getFrameNumber();
            results.widths = panels.map((panel) => getElement(panel).naturalWidth);
            results.drawn = [getElement("plot"), ...getElement("magnifiers").children].map(hasDrawnPixels);
            pressKey("ArrowRight"); results.stepped = getFrameNumber();
            setInputValue("frame-slider", 9); results.scrubbed = getFrameNumber();
            setInputValue("wipe", 25); results.wipe = getElement("wipe-over").style.clipPath;
            pressKey(" "); await sleep(500); pressKey(" ");
            const paused = getFrameNumber(); await sleep(300);
            results.played = paused > 10 && getFrameNumber() === paused""")
        self.assertEqual(results, {"start": 701, "widths": [32] * 3, "drawn": [True] * 4, "stepped": 702,
                                   "scrubbed": 10, "wipe": "inset(0px 75% 0px 0px)", "played": True})

    def test_case_list_sorts_failures_first_and_escapes_names(self):
        case = {"scene": str(SOURCE / "scenes/cube.json"), "reference": "cube.png", "options": {"resolution": 128}}
        (self.directory / "suite.json").write_text(json.dumps({"cases": [case]}))
        self.run_animate("test", "suite.json", "--update")
        injection_name = "<script>window.ran=1;<img src=x onerror=window.ran=1><!--"
        students = [f"student {index}" for index in range(199)]
        for student in students:
            (self.directory / student).mkdir()
            shutil.copy(self.directory / "cube.png", self.directory / student)
        self.run_animate(case["scene"], "-r", "128", "--frames", "last", "--wireframe",
                         "--out", f"{injection_name}/cube.png")
        self.run_animate("grade", "suite.json", *students, injection_name, "--report", "report")
        results = self.run_page_script("""
            results.first = getVisibleRowTitles()[0]; results.count = getVisibleRowTitles().length;
            results.ran = window.ran ?? 0;
            setInputValue("filter", "pass 198"); results.filtered = getVisibleRowTitles()""")
        self.assertEqual(results, {"first": f"{injection_name} / cube", "count": 200, "ran": 0,
                                   "filtered": ["student 198 / cube"]})

    def test_case_list_shows_errors_first_with_their_cause(self):
        cases = [{"scene": str(SOURCE / "scenes/cube.json"), "reference": "cube.png", "options": {"resolution": 32}},
                 {"scene": "absent.json", "reference": "absent.png"}]
        (self.directory / "suite.json").write_text(json.dumps({"cases": cases}))
        self.run_animate("test", "suite.json", "--report", "report", exit_code=2)
        results = self.run_page_script("""
            results.rows = getVisibleRowTitles(); results.totals = getElement("totals").textContent;
            results.hasCause = getElement("note").textContent.includes("cannot read absent.json")""")
        self.assertEqual(results, {"rows": ["absent", "cube"], "totals": "1 error1 missing", "hasCause": True})


unittest.main()
