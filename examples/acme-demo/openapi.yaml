# A part of the API that `cargo run -p acme-demo -- serve 8123` serves. Like most real documents it is
# imperfect; docs/how-to/correct-an-import.md corrects it.
openapi: 3.1.0
info:
  title: The Acme shop
  version: "1"
servers:
  - url: http://127.0.0.1:8123/v1
security:
  - token: []
paths:
  /orders:
    get:
      operationId: listOrders
      summary: List orders, newest first
      parameters:
        - name: status
          in: query
          description: Only orders in this state.
          schema: {$ref: "#/components/schemas/Status"}
        - name: limit
          in: query
          description: Orders per page.
          schema: {type: integer, minimum: 1, maximum: 100}
        - name: cursor
          in: query
          schema: {type: string}
      responses:
        "200":
          description: A page of orders.
          content:
            application/json:
              schema:
                type: object
                required: [orders]
                properties:
                  orders: {type: array, items: {$ref: "#/components/schemas/Order"}}
                  next_cursor: {type: [string, "null"]}
  /orders/{id}:
    parameters:
      - $ref: "#/components/parameters/OrderId"
    get:
      operationId: getOrder
      summary: Show an order
      responses:
        "200": {$ref: "#/components/responses/Order"}
    delete:
      operationId: cancelOrder
      summary: Cancel an open order
      responses:
        "200": {$ref: "#/components/responses/Order"}
  /orders/{id}/refunds:
    parameters:
      - $ref: "#/components/parameters/OrderId"
    post:
      operationId: refundOrder
      summary: Refund a paid order
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [cents]
              properties:
                cents: {type: integer, minimum: 1, description: Amount to return.}
      responses:
        "200":
          description: The receipt.
  /products:
    get:
      operationId: listProducts
      summary: List products
      parameters:
        - name: q
          in: query
          schema: {type: string}
        - name: page
          in: query
          schema: {type: integer}
      responses:
        "200":
          description: Some products.
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  parameters:
    OrderId:
      name: id
      in: path
      required: true
      description: Order ID.
      schema: {type: string}
  responses:
    Order:
      description: The order.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Order"}
  schemas:
    Status: {type: string, enum: [open, paid, cancelled]}
    Order:
      type: object
      required: [id, status, cents]
      properties:
        id: {type: string}
        status: {$ref: "#/components/schemas/Status"}
        cents: {type: integer}
        customer:
          type: object
          properties:
            name: {type: string}
            email: {type: string}
        note: {type: [string, "null"]}
        refunded_cents: {type: integer}
