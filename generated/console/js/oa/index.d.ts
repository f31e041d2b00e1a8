/// <reference lib="es2022" />

/** A credential, or a function that is asked for it before each request. */
export type Token = string | (() => string | undefined | Promise<string | undefined>);

export interface CallOptions {
  /** Ends the request, or its stream. The call then throws the signal's reason. */
  signal?: AbortSignal | undefined;
  /** Sent as `Authorization: Bearer`. A call's token replaces the client's, and "" sends none. */
  token?: Token | undefined;
  /** A call's headers are laid over the client's. */
  headers?: RequestInit["headers"];
  /** More query parameters, such as an API key. */
  query?: Record<string, string> | undefined;
  /** Sees each reply's status and headers. It must leave the body unread. */
  onResponse?: ((response: Response) => void) | undefined;
}

export interface ClientOptions extends Omit<CallOptions, "signal"> {
  /** Defaults to the contract's first server. In a browser it may be relative to the page. */
  baseUrl?: string | URL | undefined;
  /** Whether a browser sends its cookies. Defaults to "same-origin". */
  credentials?: "omit" | "same-origin" | "include" | undefined;
  /** Outside browsers, the cookies to start with. Those that replies set are kept too. */
  cookies?: Record<string, string> | undefined;
  /** Used in place of the global `fetch`. */
  fetch?: ((url: string, init: RequestInit) => Promise<Response>) | undefined;
}

/** The arguments of an operation that has none. */
export type NoArguments = Record<string, never>;

/** A request body that is neither JSON nor text. */
export type Bytes = NonNullable<RequestInit["body"]>;

/** A reply that is neither JSON nor text, with its body unread. */
export type RawReply = Response;

/** The values of an NDJSON reply, as they arrive. It can be read once, and leaving the loop hangs up. */
export type Lines<T> = AsyncGenerator<T, void, undefined>;

/** A request under way. Loop over it, or await it first to learn that the server has accepted it. */
export type Stream<T> = Promise<Lines<T>> & AsyncIterable<T>;

/** How far a page's `total` can be trusted. */
export type Coverage =
  | { kind: "exact"; total: number }
  | { kind: "qualified"; total: number | null; qualification: string };

export interface Page<Item, Reply> {
  items: Item[];
  /** Where the next page starts; null on the last. */
  cursor: string | null;
  coverage: Coverage;
  queryRef: string | null;
  resultRef: string | null;
  /** The whole reply. */
  reply: Reply;
}

/** Each loop starts from the first page, and asks for another only when it needs it. */
export interface Pages<Item, Reply> extends AsyncIterable<Page<Item, Reply>> {
  /** The items of all the pages. */
  items(): AsyncGenerator<Item, void, undefined>;
}

export interface Violation {
  /** A JSON pointer. */
  path: string;
  message: string;
}

/** The server answered with a status outside 200 to 299. */
export declare class ApiError<Body = unknown> extends Error {
  private constructor();
  readonly name: "ApiError";
  /** The name of the client's method. */
  readonly operation: string;
  readonly status: number;
  /** The contract's key for this status, such as 404, "4XX" or "default"; undefined if it has none. */
  readonly documentedAs: number | string | undefined;
  readonly headers: Headers;
  /** Parsed if it is JSON, and otherwise text. */
  readonly body: Body;
  /** The body's `error.code` or `code`, or an `error` that stands beside a sentence. */
  readonly code: string | undefined;
  /** The body's `error.violations`, or none. */
  readonly violations: Violation[];
}

/** The server could not be reached, or the connection broke before the reply was whole. */
export declare class ConnectionError extends Error {
  private constructor();
  readonly name: "ConnectionError";
  readonly operation: string;
}

/** A successful reply could not be read. */
export declare class ReplyError extends Error {
  private constructor();
  readonly name: "ReplyError";
  readonly operation: string;
}

/** Tells an ApiError of one operation, or of one of its documented statuses, and gives its body that type. */
export interface ErrorGuard<Errors> {
  (error: unknown): error is ApiError;
  <Name extends keyof Errors>(error: unknown, operation: Name): error is ApiError;
  <Name extends keyof Errors, Status extends keyof Errors[Name]>(
    error: unknown,
    operation: Name,
    status: Status,
  ): error is ApiError<Errors[Name][Status]>;
}

/** As `JSON.parse`, but an integer that a number would round comes as a bigint. */
export declare function parseJson(text: string): unknown;

/** As `JSON.stringify`, but it writes bigints, and refuses NaN and the infinities. */
export declare function stringifyJson(value: unknown, indent?: number): string;
