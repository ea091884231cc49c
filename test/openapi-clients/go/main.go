// Run by .ci/openapi-clients, which first generates the package hookwright.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"time"

	"check/hookwright"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

type order struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
}

type request struct {
	body   []byte
	header http.Header
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func authorize(_ context.Context, r *http.Request) error {
	r.Header.Set("Authorization", "Bearer "+os.Getenv("HOOKWRIGHT_KEY"))
	return nil
}

func main() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	requests := make(chan request, 1)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		requests <- request{must(io.ReadAll(r.Body)), r.Header}
	}))
	defer receiver.Close()

	client := must(hookwright.NewClientWithResponses(os.Getenv("HOOKWRIGHT_URL"), hookwright.WithRequestEditorFn(authorize)))
	tenant, uid := "go", "main"
	webhook := hookwright.UpsertWebhookRequest{TenantId: &tenant, Uid: &uid, Url: &receiver.URL}
	made := must(client.UpsertWebhookWithResponse(ctx, webhook)).JSON200

	payload := order{9007199254740993, "Zoë"}
	params := hookwright.PublishParams{Type: "order.created", TenantId: &tenant}
	receipt := must(client.PublishWithResponse(ctx, &params, payload)).JSON202

	var received request
	select {
	case received = <-requests:
	case <-ctx.Done():
		log.Fatal("Nothing was delivered")
	}
	check(must(standardwebhooks.NewWebhook(*made.Secret)).Verify(received.body, received.header))
	var message struct {
		EventID string `json:"event_id"`
		Payload order  `json:"data"`
	}
	check(json.Unmarshal(received.body, &message))
	page := must(client.DeliveriesWithResponse(ctx, &hookwright.DeliveriesParams{TenantId: &tenant})).JSON200
	if message.EventID != receipt.Id || message.Payload != payload || page.Nodes[0].EventId != receipt.Id {
		log.Fatalf("Published %s, but received %s and listed %+v", receipt.Id, received.body, page.Nodes)
	}
	fmt.Println("Go published and verified", receipt.Id)
}
