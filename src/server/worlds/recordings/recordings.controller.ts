import { Controller } from '@nestjs/common';
import { recordingRoutes as routes } from '../../../protocol/worlds/recordings.js';
import type { Call } from '../../platform/http/call.js';
import { Incoming, Serves } from '../../platform/http/decorators.js';
import { sendJson } from '../operation-controller.js';
import { Recordings } from './recordings.js';

@Controller()
export class RecordingsController {
  constructor(private readonly recordings: Recordings) {}

  @Serves(routes.getRecording)
  read(@Incoming() call: Call<typeof routes.getRecording>): Promise<string | undefined> {
    return sendJson(call.reply, this.recordings.read(call.params.world));
  }
}
