import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** A small file that takes long. Until vitest has timed a run, it goes by size and would leave this for last. */
const slowFile = 'test/scripts/simulate.test.ts';

/** Starts the slowest file first, so that a run does not end with one worker busy and the others idle. */
export class SlowFirstSequencer extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isSlow = ({ moduleId }: TestSpecification) => moduleId.endsWith(slowFile);
    const sorted = await super.sort(files);
    return [...sorted.filter(isSlow), ...sorted.filter((file) => !isSlow(file))];
  }
}
