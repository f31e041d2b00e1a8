// The tables that a generated client hands to the runtime.

export type Arguments = Record<string, unknown>;

export type Media = "json" | "ndjson" | "text" | "bytes";

export interface Parameter {
  name: string;
  /** Its name among the arguments, where that is not `name`. */
  key?: string;
  in: "path" | "query" | "header" | "cookie";
  required?: true;
  /** Between a list's items, where that is not the usual: a comma, or in a query the name repeated. */
  delimiter?: string;
  style?: "json" | "spread" | "deep" | "label" | "matrix";
}

export interface Body {
  media: Media;
  type: string;
  required?: true;
}

export interface Operation {
  name: string;
  method: string;
  path: string;
  parameters?: Parameter[];
  body?: Body;
  /** What a successful reply may be. "any" is for one whose content the contract does not give. */
  reads: (Media | "any")[];
  /** The statuses of the documented failures. */
  failures?: (number | string)[];
}

/** An operation's `x-polylogue-page`. */
export interface Paging {
  iterator: string;
  initial_required_parameters?: string[];
  items_property: string;
  cursor_property: string;
  cursor_parameter: string;
  continuation_request?: "merge" | "cursor_only";
  reset_parameters?: string[];
  query_ref_property?: string;
  result_ref_property?: string;
  coverage?: {
    total_property?: string;
    kind?: "exact" | "qualified";
    qualification?: string;
    exactness_property?: string;
    exact_values?: string[];
    default_exact?: boolean;
  };
}
