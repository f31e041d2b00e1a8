// Debian's builds of these are plain scripts, which define globals. A build that lacked one leaves it undefined.
interface Window {
  marked?: typeof import("marked");
  dagre?: typeof import("dagre");
}
