"""Check that an installed `companion web` has its templates, scripts and styles.

python .ci/serves.py COMPANION FOLDER    # the folder holds demo.txt
"""

import re
import subprocess
import sys
from urllib.parse import urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

command = [sys.argv[1], "web", sys.argv[2], "--no-open", "--listen", "127.0.0.1:0"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
    try:
        link = next(filter(None, (re.search(r"http://\S+", line) for line in server.stdout)))[0]
        browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
        pages = ("/notebook/demo.txt", "/song/demo.txt", "/stand/demo.txt")
        waiting, seen = [link, *(urljoin(link, page) for page in pages)], set()
        for address in waiting:
            text = browser.open(address).read().decode()
            named = re.findall(r'"(/static/[^"\\]+|\.\.?/[^"]+\.js)\\?"', text)
            found = {urljoin(address, name) for name in named}
            waiting += found - seen
            seen |= found
        assert b"<svg" in browser.open(urljoin(link, "/song/demo.txt/staff?place=1")).read()
        print(f"companion web serves its pages and their {len(seen)} files")
    finally:
        server.terminate()
