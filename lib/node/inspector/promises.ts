import inspector from '../inspector.ts';

class Session extends inspector.Session {
  override post(method: string, params?: object | null): Promise<unknown> {
    return new Promise((resolve, reject) => {
      super.post(method, params, (error, result) => (error ? reject(error) : resolve(result)));
    });
  }
}

export default { ...inspector, Session };
