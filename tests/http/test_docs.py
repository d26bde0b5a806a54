import re


def test_the_page_loads_everything_from_the_gateway(lone_gateway):
    page = lone_gateway.http.get("/docs")

    links = re.findall(r'(?:src|href)="([^"]+)"', page.text)
    assert len(links) == 3
    for link in links:
        assert link.startswith("/docs/")
        asset = lone_gateway.http.get(link)
        assert asset.status_code == 200
        assert len(asset.content) > 1000
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]


def test_the_page_cannot_be_framed(lone_gateway):
    headers = lone_gateway.http.get("/docs").headers
    assert headers["X-Frame-Options"] == "DENY"
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]


def test_the_pages_own_requests_pass_the_guards(lone_gateway):
    browser = {"Origin": lone_gateway.url, "Sec-Fetch-Site": "same-origin"}
    reply = lone_gateway.post("/v1/add", headers=browser, text="A fact.", dataset="notes")
    assert reply.code == "MEMORY_DRY_RUN"


def test_no_other_file_of_the_package_is_served(lone_gateway):
    assert lone_gateway.get("/docs/redoc.standalone.js").code == "GATEWAY_NO_ROUTE"
