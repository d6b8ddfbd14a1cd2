"""The stand-in as a web site, whose every page a test scripts."""

from tests.standin.server import Response, StandIn


class Website(StandIn):
    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def named(self, host, path):
        return self.url.replace("127.0.0.1", host) + path

    def page(self, path, body="", status=200, before=lambda: None, **headers):
        def answer(_):
            before()
            sent = {name.replace("_", "-").title(): value for name, value in headers.items()}
            return Response(body, status, sent)

        self.routes[path] = answer
        return self.url + path
