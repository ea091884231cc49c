"""Run by .ci/openapi-clients, which first generates the package `hookwright`."""

import io
import os
from http.server import BaseHTTPRequestHandler, HTTPServer

from hookwright import AuthenticatedClient
from hookwright.api.default import deliveries, event_feed, publish, publish_batch, upsert_webhook
from hookwright.models import UpsertWebhookRequest
from hookwright.types import File
from standardwebhooks import Webhook

PAYLOAD = {"id": 9007199254740993, "name": "Zoë"}
received = []


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        received.append((self.rfile.read(int(self.headers["content-length"])), dict(self.headers)))
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_):
        pass


server = HTTPServer(("127.0.0.1", 0), Receiver)
server.timeout = 60
client = AuthenticatedClient(os.environ["HOOKWRIGHT_URL"], token=os.environ["HOOKWRIGHT_KEY"])

url = f"http://127.0.0.1:{server.server_port}/"
made = upsert_webhook.sync(client=client, body=UpsertWebhookRequest(tenant_id="python", uid="main", url=url))


def expect_delivery(receipt):
    server.handle_request()
    body, headers = received.pop()
    message = Webhook(made.secret).verify(body, headers)
    assert (message["event_id"], message["data"]) == (receipt.id, PAYLOAD), message


receipt = publish.sync(client=client, type_="order.created", tenant_id="python", idempotency_key="1", body=PAYLOAD)
expect_delivery(receipt)

lines = io.BytesIO('{"type": "order.paid", "payload": {"id": 9007199254740993, "name": "Zoë"}}\n'.encode())
expect_delivery(publish_batch.sync(client=client, tenant_id="python", body=File(lines)).events[0])

assert deliveries.sync(client=client, tenant_id="python").nodes[-1].event_id == receipt.id
assert event_feed.sync(client=client, tenant_id="python").page_info.end_cursor
assert publish.sync(client=client, type_="no spaces", body=PAYLOAD).errors[0].extensions.code == "BAD_USER_INPUT"
print(f"Python published and verified {receipt.id}")
