// Command orders serves orders.yaml on the server that ogen generates from it.
package main

import (
	"context"
	"fmt"
	"log"
	"net"
	"net/http"

	"orders/api"
)

const message = "Thank you for your order. We will write again when it leaves the warehouse, within two working days."

type handler struct{}

func newReceipt(id int64, currency api.Currency) *api.Receipt {
	return &api.Receipt{ID: id, Currency: currency, Status: api.ReceiptStatusPlaced, Paid: true, Message: message}
}

func (handler) GetOrder(_ context.Context, params api.GetOrderParams) (*api.Receipt, error) {
	return newReceipt(params.ID, params.Currency), nil
}

func (handler) PlaceOrder(_ context.Context, order *api.Order) (*api.Receipt, error) {
	receipt := newReceipt(1, order.Currency)
	receipt.Items = int64(len(order.Items))
	for i := range order.Items {
		receipt.Quantity += order.Items[i].Quantity
	}
	return receipt, nil
}

func main() {
	server, err := api.NewServer(handler{})
	if err != nil {
		log.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("listening on http://%s\n", listener.Addr())
	log.Fatal(http.Serve(listener, server))
}
