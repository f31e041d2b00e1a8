openapi: 3.0.3
info:
  title: Orders
  version: "1"
  description: The contract that every server in the HTTP benchmarks implements.
paths:
  /orders/{id}:
    get:
      operationId: getOrder
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer, format: int64, minimum: 1}}
        - {name: currency, in: query, required: true, schema: {$ref: "#/components/schemas/Currency"}}
      responses:
        "200":
          description: A made-up receipt with this id and currency.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Receipt"}
  /orders:
    post:
      operationId: placeOrder
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Order"}
      responses:
        "200":
          description: A receipt that counts the order's items and adds up their quantities.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Receipt"}
components:
  schemas:
    Currency:
      type: string
      enum: [EUR, GBP, USD]
    Order:
      type: object
      additionalProperties: false
      required: [currency, customer, items]
      properties:
        currency: {$ref: "#/components/schemas/Currency"}
        customer: {$ref: "#/components/schemas/Customer"}
        note: {type: string, maxLength: 1000}
        items:
          type: array
          minItems: 1
          maxItems: 1000
          items: {$ref: "#/components/schemas/Item"}
    Customer:
      type: object
      additionalProperties: false
      required: [name, email]
      properties:
        name: {type: string, minLength: 1, maxLength: 100}
        email: {type: string, maxLength: 200}
    Item:
      type: object
      additionalProperties: false
      required: [sku, title, quantity, price]
      properties:
        sku: {type: string, pattern: "^[A-Z]{3}-[0-9]{4}$"}
        title: {type: string, minLength: 1, maxLength: 200}
        quantity: {type: integer, format: int64, minimum: 1, maximum: 100}
        price: {type: number, minimum: 0}
        gift: {type: boolean}
        tags:
          type: array
          maxItems: 8
          items: {type: string, maxLength: 20}
    Receipt:
      type: object
      additionalProperties: false
      required: [id, currency, status, paid, items, quantity, message]
      properties:
        id: {type: integer, format: int64}
        currency: {$ref: "#/components/schemas/Currency"}
        status: {type: string, enum: [placed, shipped]}
        paid: {type: boolean}
        items: {type: integer, format: int64}
        quantity: {type: integer, format: int64}
        message: {type: string}
