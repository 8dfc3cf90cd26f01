// Draws each chart from the JSON beside it, whose form is the type chart in charts.go.
(() => {
  "use strict";

  const color = (name) => getComputedStyle(document.documentElement).getPropertyValue("--" + name).trim();
  const number = (value, digits = 4) => value.toLocaleString("en", { maximumSignificantDigits: digits });
  const withUnit = (unit, digits) => (value) => number(value, digits) + " " + unit;
  const highest = (values) => values.reduce((a, b) => Math.max(a, b), 0);
  const pausesOf = (chart) => [...(chart.young ?? []), ...(chart.full ?? [])];
  const heights = (points) => points.map((point) => point[1]);
  const agesUpTo = (oldest) => Array.from({ length: oldest }, (_, i) => i + 1);
  const kinds = [["young", "Young"], ["full", "Full"]];

  function axis(options) {
    return {
      nameLocation: "middle",
      nameGap: 26,
      nameTextStyle: { color: color("muted") },
      axisLine: { lineStyle: { color: color("rule") } },
      axisTick: { show: false },
      splitLine: { show: false },
      ...options,
      axisLabel: { color: color("muted"), hideOverlap: true, ...options.axisLabel },
    };
  }

  // The top is a round number above every chart of the row, so that they compare.
  function upright(name, top, options) {
    const unit = 10 ** Math.floor(Math.log10((top || 1) / 5));
    const interval = Math.max(options?.minInterval ?? 0, unit * [1, 2, 5, 10].find((step) => step * unit * 5 >= top));
    return axis({
      name, nameLocation: "end", nameGap: 14, min: 0, interval,
      max: Math.max(1, Math.ceil(top / interval)) * interval,
      axisLine: { show: false },
      splitLine: { lineStyle: { color: color("rule") } },
      axisLabel: { formatter: (value) => number(value) },
      ...options,
    });
  }

  // Returns the horizontal axis, and the means to place points and restarts on it.
  function timeline({ timed, start, end, restarts = [] }) {
    const [scale, unit] = !timed ? [1, ""] : end - start > 18000 ? [3600, "hours"] : end - start > 600 ? [60, "minutes"] : [1, "seconds"];
    const margin = (end - start) / 60 || 1;
    return {
      xAxis: axis({
        name: timed ? unit : "collection number",
        min: (start - margin) / scale, max: (end + margin) / scale, minInterval: timed ? 0 : 1,
        axisLine: { onZero: false, lineStyle: { color: color("rule") } },
        axisLabel: { showMinLabel: false, showMaxLabel: false, formatter: (value) => (value < 0 ? "" : number(value, 8)) },
      }),
      place: (points = []) => points.map(([x, y]) => [x / scale, y]),
      at: (x) => (timed ? `at ${number(x, 6)} ${unit}` : `collection ${x}`),
      markLine: {
        silent: true, symbol: "none",
        lineStyle: { color: color("text"), type: "solid" },
        label: { show: false },
        data: restarts.map((x) => ({ xAxis: x / scale })),
      },
    };
  }

  const colorScale = () => ({
    orient: "horizontal", right: 0, top: 0, padding: 2, itemWidth: 10, itemHeight: 90,
    inRange: { color: [color("cold"), color("young"), color("hot")] }, textStyle: { color: color("muted") },
  });

  // Each function takes a chart, and all the charts of its row.
  const drawings = {
    pauses(chart, row) {
      const { xAxis, place, at, markLine } = timeline(chart.axis);
      const worst = highest(heights(pausesOf(chart)));
      const series = kinds.filter(([key]) => chart[key]).map(([key, name]) => ({
        name, type: "scatter", color: color(key), data: place(chart[key]),
        symbol: key === "full" ? "diamond" : "circle", symbolSize: key === "full" ? 9 : 5,
      }));
      const holder = series.find(({ data }) => heights(data).includes(worst));
      const coord = holder.data.find((point) => point[1] === worst);
      holder.markLine = markLine;
      holder.markPoint = {
        silent: true, symbol: "circle", symbolSize: 15, data: [{ coord }],
        itemStyle: { color: "transparent", borderColor: color("text"), borderWidth: 1 },
        label: {
          formatter: number(worst, 7) + " ms", color: color("text"), offset: [0, -9],
          position: coord[0] > (xAxis.min + xAxis.max) / 2 ? "left" : "right",
        },
      };
      return {
        xAxis, series,
        yAxis: upright("ms", highest(heights(row.flatMap(pausesOf)))),
        tooltip: { formatter: ({ seriesName, value }) => `${seriesName}: ${number(value[1], 7)} ms, ${at(value[0])}` },
      };
    },

    distribution(chart, row) {
      const used = row.flatMap(pausesOf).map((point) => point[0]);
      const first = Math.min(...used);
      const bins = Array.from({ length: Math.max(...used) - first + 1 }, (_, i) => first + i);
      const { edges } = chart;
      const label = (bin) => (bin === edges.length ? `≥ ${number(edges[bin - 1])}` : `${number(edges[bin - 1] ?? 0)}–${number(edges[bin])}`);
      const total = (other, bin) => pausesOf(other).reduce((sum, point) => sum + (point[0] === bin ? point[1] : 0), 0);
      return {
        xAxis: axis({ type: "category", name: "ms", data: bins.map(label) }),
        yAxis: upright("pauses", highest(row.flatMap((other) => bins.map((bin) => total(other, bin)))), { minInterval: 1 }),
        tooltip: { trigger: "axis", valueFormatter: (count) => number(count ?? 0, 12) },
        // The least height keeps one long pause visible beside a million short ones.
        series: kinds.filter(([key]) => chart[key]).map(([key, name]) => ({
          name, type: "bar", stack: "all", color: color(key), barMinHeight: 3, barMaxWidth: 48,
          data: chart[key].map(([bin, count]) => [bin - first, count]),
        })),
      };
    },

    space(chart, row) {
      const { xAxis, place, at, markLine } = timeline(chart.axis);
      const line = { type: "line", showSymbol: false };
      return {
        xAxis,
        yAxis: upright("MiB", highest(heights(row.flatMap((other) => [...other.used, ...other.capacity])))),
        tooltip: {
          trigger: "axis",
          formatter: (points) => [at(points[0].value[0]), ...points.map(({ seriesName, value }) => `${seriesName}: ${number(value[1])} MiB`)].join("<br>"),
        },
        series: [
          { ...line, name: "Used", data: place(chart.used), color: color("young"), lineStyle: { width: chart.used.length > 400 ? 0.4 : 1 }, areaStyle: { opacity: 0.15 }, markLine },
          { ...line, name: "Capacity", data: place(chart.capacity), color: color("muted"), lineStyle: { width: 1.5, type: "dashed" }, step: "end" },
        ],
      };
    },

    ages(chart, row) {
      const most = highest(row.flatMap((other) => other.ages.flat()));
      const [scale, unit] = most >= 2 ** 20 ? [2 ** 20, "MiB"] : [2 ** 10, "KiB"];
      const size = (root) => withUnit(unit, 3)(root ** 2 / scale);
      const oldest = highest(row.map((other) => other.ages[0].length));
      // Age 1 dwarfs the others, so colour follows the square root.
      const cells = chart.ages.flatMap((column, x) => column.map((bytes, y) => [x, y, Math.sqrt(bytes)])).filter((cell) => cell[2] > 0);
      return {
        xAxis: axis({ type: "category", name: "GC number", data: chart.columns }),
        yAxis: axis({
          type: "category", name: "age", nameLocation: "end", nameGap: 14, data: agesUpTo(oldest),
          axisLabel: { interval: Math.floor(oldest / 11) },
        }),
        legend: { show: false },
        visualMap: { ...colorScale(), min: 0, max: Math.sqrt(most), text: [size(Math.sqrt(most)), "0"], formatter: size },
        tooltip: { formatter: ({ value: [x, y, root] }) => `Age ${y + 1} at GC(${chart.columns[x]}): ${size(root)}` },
        series: [{ type: "heatmap", data: cells, progressive: 0 }],
      };
    },

    survival(chart, row) {
      const oldest = highest(row.map((other) => other.survival.length));
      return {
        xAxis: axis({ type: "category", name: "age", data: agesUpTo(oldest) }),
        yAxis: upright("%", highest(row.map((other) => other.survival[0]))),
        legend: { show: false },
        tooltip: { trigger: "axis", valueFormatter: withUnit("%", 3) },
        series: [{ name: "Reach this age", type: "line", data: chart.survival, color: color("young"), symbol: "circle", symbolSize: 7 }],
      };
    },

    forecast({ forecast: { selfTuning, heaps, shares, present, cells } }, row) {
      const survives = (cell) => cell.risk !== "likely";
      const time = (ms, digits) => (ms < 1000 ? withUnit("ms", digits)(ms) : withUnit("s", digits)(ms / 1000));
      // Colour follows the logarithm, and ends where pauses are far worse than the present ones.
      const shade = (cell) => Math.log1p(cell.pause[0]);
      const shades = row.flatMap((other) => other.forecast.cells.filter(survives).map(shade));
      const least = shades.length ? Math.min(...shades) : 0;
      const presents = row.flatMap(({ forecast }) => forecast.cells.filter((cell) => `${cell.at}` === `${forecast.present}`).map(shade));
      const most = Math.max(least + 0.1, Math.min(highest(shades), highest(presents) + Math.log(4)));
      const [scale, unit] = Math.expm1(most) < 2000 ? [1, "ms"] : [1000, "s"];
      const figure = (ms) => number(ms / scale, 2);
      const datum = (cell) => ({
        value: [...cell.at, shade(cell)], cell,
        label: survives(cell)
          ? { formatter: figure(cell.pause[0]) + (cell.risk === "possible" ? "?" : ""), color: color(shade(cell) > least + 0.4 * (most - least) ? "card" : "text") }
          : { formatter: "OOM", color: color("full") },
      });
      const size = (kib) => (kib % 1024 ? kib + "k" : kib / 1024 + "m");
      const describe = ({ at: [x], part, pause: [likely, low, high], risk }) => [
        selfTuning ? `-Xms${size(part)} -Xmx${heaps[x]}m` : `-Xms${heaps[x]}m -Xmx${heaps[x]}m -Xmn${size(part)}`,
        risk === "likely" ? "Memory is likely to run out" : `Total pause ${time(likely, 3)} (${time(low, 2)} to ${time(high, 2)})`,
        ...(risk === "possible" ? ["Memory may run out"] : []),
      ].join("<br>");
      const map = { type: "heatmap", progressive: 0, label: { show: true, fontSize: 11 }, itemStyle: { borderColor: color("card"), borderWidth: 1 } };
      return {
        xAxis: axis({ type: "category", name: "heap, MiB", data: heaps }),
        yAxis: axis({ type: "category", name: selfTuning ? "-Xms" : "young", nameLocation: "end", nameGap: 14, data: shares.map((share) => share + " %") }),
        legend: { show: false },
        visualMap: [
          { ...colorScale(), seriesIndex: 0, min: least, max: most, text: [`${figure(Math.expm1(most))} ${unit}`, figure(Math.expm1(least))], hoverLink: false },
          { show: false, seriesIndex: 1, inRange: { color: [color("page"), color("page")] } },
          { show: false, seriesIndex: 2, inRange: { color: ["transparent", "transparent"] } },
        ],
        tooltip: { formatter: ({ data }) => describe(data.cell) },
        series: [
          { ...map, data: cells.filter(survives).map(datum) },
          { ...map, data: cells.filter((cell) => !survives(cell)).map(datum) },
          { type: "heatmap", silent: true, data: [[...present, 0]], itemStyle: { borderColor: color("full"), borderWidth: 2.5 } },
        ],
      };
    },
  };

  for (const section of document.querySelectorAll(".charts")) {
    const elements = [...section.querySelectorAll(".chart")];
    const row = elements.map((element) => JSON.parse(element.nextElementSibling.textContent));
    elements.forEach((element, i) => {
      const instance = echarts.init(element, null, { renderer: "svg" });
      const draw = () => {
        const options = drawings[row[i].kind](row[i], row);
        instance.setOption({
          animation: false,
          grid: { left: 46, right: 10, top: 34, bottom: 44 },
          legend: { right: 0, top: 0, padding: 2, itemWidth: 16, itemHeight: 9, textStyle: { color: color("muted") } },
          ...options,
          tooltip: {
            confine: true, backgroundColor: color("card"), borderColor: color("rule"), textStyle: { color: color("text") },
            ...options.tooltip,
          },
        }, true);
      };
      draw();
      matchMedia("screen and (prefers-color-scheme: dark)").addEventListener("change", draw);
      new ResizeObserver(() => instance.resize()).observe(element);
    });
  }
})();
