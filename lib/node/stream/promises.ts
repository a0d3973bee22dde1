import { finishedPromise } from '../../stream/finished.ts';
import { pipelinePromise } from '../../stream/pipeline.ts';

export default { finished: finishedPromise, pipeline: pipelinePromise };
