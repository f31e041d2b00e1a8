// The choice of how far back a view looks.
import { here } from "../shell/visit.js";
import { DAY_MS, day } from "./format.js";
import { tabs } from "./widgets.js";

const periods = new Map([
  [7, "7 days"],
  [30, "30 days"],
  [90, "90 days"],
  [365, "A year"],
]);
const DEFAULT_DAYS = 30;

/** @param {URLSearchParams} query */
export function period(query) {
  const days = periods.has(Number(query.get("days"))) ? Number(query.get("days")) : DEFAULT_DAYS;
  const start = (Math.floor(Date.now() / DAY_MS) - days + 1) * DAY_MS;
  return {
    /** Its first day, in UTC. */
    since: new Date(start).toISOString().slice(0, 10),
    tabs: tabs(
      "Period",
      [...periods].map(([it, name]) => ({ name, href: here({ days: it }), current: it === days })),
    ),
    /**
     * A datum for each day, those without a value too. A year goes by weeks.
     * @param {[date: string, value: number][]} values
     */
    series(values) {
      const step = days > 100 ? 7 * DAY_MS : DAY_MS;
      const data = Array.from({ length: Math.ceil((days * DAY_MS) / step) }, (_, index) => ({
        label: day(start + index * step),
        value: 0,
      }));
      for (const [date, value] of values) {
        const datum = data[Math.floor((Date.parse(date) - start) / step)];
        if (datum) datum.value += value;
      }
      return data;
    },
  };
}
