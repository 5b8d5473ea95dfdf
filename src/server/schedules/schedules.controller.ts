import { Controller } from '@nestjs/common';
import type { Page } from '../../protocol/queries.js';
import { scheduleRoutes as routes, type Schedule } from '../../protocol/schedules.js';
import type { Call } from '../platform/http/call.js';
import { Incoming, Serves } from '../platform/http/decorators.js';
import { Schedules } from './schedules.js';

@Controller()
export class SchedulesController {
  constructor(private readonly schedules: Schedules) {}

  @Serves(routes.createSchedule)
  create(@Incoming() call: Call<typeof routes.createSchedule>): Promise<Schedule> {
    return this.schedules.create(call.body, call);
  }

  @Serves(routes.listSchedules)
  list(@Incoming() { query }: Call<typeof routes.listSchedules>): Page<Schedule> {
    return this.schedules.list(query);
  }

  @Serves(routes.getSchedule)
  get(@Incoming() { params }: Call<typeof routes.getSchedule>): Schedule {
    return this.schedules.get(params.id);
  }

  @Serves(routes.updateSchedule)
  update(@Incoming() call: Call<typeof routes.updateSchedule>): Promise<Schedule> {
    return this.schedules.update(call.params.id, call.body, call);
  }

  @Serves(routes.deleteSchedule)
  delete(@Incoming() call: Call<typeof routes.deleteSchedule>): Promise<void> {
    return this.schedules.delete(call.params.id, call);
  }
}
