// Tokens over time, and what they would cost at API prices.
/** @import { Spend } from "../../clients/browse.js" */
/** @import { Visit } from "../../shell/visit.js" */
/** @import { Content } from "../../ui/dom.js" */
import { here } from "../../shell/visit.js";
import { barChart, columnChart } from "../../ui/charts.js";
import { h } from "../../ui/dom.js";
import { compact, count, dollars } from "../../ui/format.js";
import { period } from "../../ui/periods.js";
import { blank, card, columns, figures, muted, notice, pageHeader, sentence, table, tabs } from "../../ui/widgets.js";
import { browse } from "./clients.js";
import { originName, sessionPath } from "./listing.js";

/**
 * @param {string} title
 * @param {string} subject
 * @param {(spend: Spend) => Content} name
 * @param {Spend[]} spends
 */
function spendCard(title, subject, name, spends) {
  return card(
    title,
    table(
      title,
      [
        { name: subject, kind: "wide", cell: name },
        { name: "Replies", kind: "number", cell: (it) => count(it.replies) },
        { name: "Input", kind: "number", cell: (it) => compact(it.usage.input_tokens) },
        {
          name: "Cache",
          kind: "number",
          cell: (it) => compact(it.usage.cached_input_tokens + it.usage.cache_write_tokens),
        },
        { name: "Output", kind: "number", cell: (it) => compact(it.usage.output_tokens) },
        {
          name: "Cost",
          kind: "number",
          cell: (it) => (it.usd === 0 && it.unpriced_tokens > 0 ? muted("No price") : dollars(it.usd)),
        },
      ],
      spends,
    ),
    muted("All time"),
  );
}

/** @param {Visit} visit */
export default async function usage({ query }) {
  const {
    origins,
    models,
    model_rollup_usage: all,
    days = [],
    sessions = [],
  } = await browse.getUsage({ detail: "full" });
  if (all.total_tokens === 0)
    return [
      pageHeader("Usage", null),
      blank("chart", "No tokens are on record", "Import logs that report them, with `conifer archive import PATH`."),
    ];

  const span = period(query);
  const recent = days.filter(({ key }) => key >= span.since);
  const sum = (/** @type {(spend: Spend) => number} */ value) =>
    recent.reduce((total, spend) => total + value(spend), 0);
  const inDollars = query.get("unit") === "dollars";
  const units = tabs("Unit", [
    { name: "Tokens", href: here({ unit: null }), current: !inDollars },
    { name: "Dollars", href: here({ unit: "dollars" }), current: inDollars },
  ]);
  const series = span.series(recent.map((it) => [it.key, inDollars ? it.usd : it.usage.total_tokens]));
  const shares = origins
    .map((it) => ({ label: originName(it.origin), value: it.model_rollup_usage.total_tokens }))
    .sort((a, b) => b.value - a.value);
  return [
    pageHeader("Usage", "The tokens that providers reported, and what they would cost at API prices.", span.tabs),
    figures({
      Tokens: compact(sum((it) => it.usage.total_tokens)),
      Output: compact(sum((it) => it.usage.output_tokens)),
      Replies: count(sum((it) => it.replies)),
      Cost: dollars(sum((it) => it.usd)),
    }),
    models.some((it) => it.unpriced_tokens > 0) &&
      notice(
        "neutral",
        sentence("Costs leave out the models without a price. Add theirs to `prices.toml` in the Host's home."),
      ),
    columns(
      card(
        "Over time",
        recent.length > 0
          ? columnChart("Usage", series, inDollars ? dollars : compact)
          : muted("Nothing in this period. Choose a longer one."),
        units,
      ),
      card("Tokens by origin", barChart(shares, compact), muted("All time")),
    ),
    spendCard("By model", "Model", (it) => it.key, models),
    spendCard(
      "The largest sessions",
      "Session",
      (it) => h("a", { href: sessionPath(it.key), class: "title clamp" }, it.title || it.key),
      sessions,
    ),
  ];
}
