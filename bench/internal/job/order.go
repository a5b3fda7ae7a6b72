//go:build linux

package job

import (
	"encoding/json"
	"time"
)

// The limits that every server of the JSON API puts on a request.
const (
	Timeout     = 5 * time.Second
	LongestBody = 1 << 20
)

// An Order is what a client of the JSON API posts.
type Order struct {
	ID       int    `json:"id"`
	Customer string `json:"customer"`
	Note     string `json:"note"`
	Items    []Item `json:"items"`
}

// An Item is one line of an order.
type Item struct {
	Code     string `json:"code"`
	Name     string `json:"name"`
	Quantity int    `json:"quantity"`
	Cents    int    `json:"cents"`
}

type receipt struct {
	ID       int    `json:"id"`
	Customer string `json:"customer"`
	Cents    int    `json:"cents"`
}

// Receipt decodes an order, adds it up and encodes the answer.
func Receipt(document []byte) ([]byte, error) {
	var order Order
	if err := json.Unmarshal(document, &order); err != nil {
		return nil, err
	}
	answer := receipt{ID: order.ID, Customer: order.Customer}
	for _, item := range order.Items {
		answer.Cents += item.Quantity * item.Cents
	}
	return json.Marshal(answer)
}
