import { Injectable } from '@nestjs/common';
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import { Database } from '../database/database.js';

/** The process's metrics. Each module adds its own. */
@Injectable()
export class Metrics {
  readonly registry = new Registry();
  readonly requestSeconds = new Histogram({
    name: 'gameplane_http_request_duration_seconds',
    help: 'Time to answer an HTTP request, waits included.',
    labelNames: ['method', 'route', 'status'],
    buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 30],
    registers: [this.registry],
  });

  constructor(database: Database) {
    collectDefaultMetrics({ register: this.registry, eventLoopMonitoringPrecision: 50 });
    this.gauge('queued_writes', 'Writes waiting for the database.', [], (gauge) =>
      gauge.set(database.queuedWrites),
    );
  }

  counter(name: string, help: string, labelNames: string[] = []): Counter {
    return new Counter({ name: `gameplane_${name}`, help, labelNames, registers: [this.registry] });
  }

  /** A gauge that starts from nothing and is measured at each scrape. */
  gauge(name: string, help: string, labelNames: string[], measure: (gauge: Gauge) => void): void {
    const gauge: Gauge = new Gauge({
      name: `gameplane_${name}`,
      help,
      labelNames,
      registers: [this.registry],
      collect: () => {
        gauge.reset();
        measure(gauge);
      },
    });
  }
}
