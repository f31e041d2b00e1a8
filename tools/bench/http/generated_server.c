/* orders.yaml on Conifer's generated server. */
#include "oa/server.h"
#include "orders_server.h"
#include "tools/bench/http/receipt.h"

static orders_receipt new_receipt(int64_t id, orders_currency currency)
{
    return (orders_receipt){.id = id,
                            .currency = currency,
                            .status = ORDERS_RECEIPT_STATUS_PLACED,
                            .paid = true,
                            .message = OA_STR(RECEIPT_MESSAGE)};
}

int orders_get_order(orders_get_order_call *call)
{
    orders_receipt receipt = new_receipt(call->id, call->currency);
    return orders_get_order_ok(call, &receipt);
}

int orders_place_order(orders_place_order_call *call)
{
    orders_receipt receipt = new_receipt(1, call->body.currency);
    receipt.items = (int64_t)call->body.items.count;
    for (size_t i = 0; i < call->body.items.count; i++)
        receipt.quantity += call->body.items.items[i].quantity;
    return orders_place_order_ok(call, &receipt);
}

int main(int argc, char **argv)
{
    return oa_server_main(&orders_routes, NULL, argc, argv);
}
