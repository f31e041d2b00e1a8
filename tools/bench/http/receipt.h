/* The words in every receipt. They bring a reply to about 200 bytes. */
#ifndef BENCH_RECEIPT_H
#define BENCH_RECEIPT_H

#define RECEIPT_MESSAGE \
    "Thank you for your order. We will write again when it leaves the warehouse, within two working days."

#endif
