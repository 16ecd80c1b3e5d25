import { once } from 'node:events';

/** Runs named functions in turn, and reports in TAP. */
export async function runCases(cases, afterFailure = async () => {}) {
	console.log(`1..${cases.length}`);
	for (const [index, [name, run]] of cases.entries()) {
		try {
			await run();
			console.log(`ok ${index + 1} - ${name}`);
		} catch (error) {
			process.exitCode = 1;
			console.log(`not ok ${index + 1} - ${name}\n${String(error.stack).replace(/^/gm, '# ')}`);
			await afterFailure(name);
		}
	}
}

/** Retries until a condition holds. The deadline only bounds a failure: it is no speed test. */
export async function eventually(condition) {
	const deadline = Date.now() + 1000 * Number(process.env.PATIENCE ?? 90);
	for (;;) {
		let cause = '';
		const result = await Promise.resolve().then(condition).catch((error) => {
			cause = error.message;
		});
		if (result) return result;
		if (Date.now() > deadline) throw new Error(`never happened: ${condition} ${cause}`);
		await new Promise((resolve) => setTimeout(resolve, 100));
	}
}

/** A child that has already ended takes no signal, and will not report its end again. */
export async function stopChild(child) {
	if (child.kill()) await once(child, 'exit');
}
