/** What of a scene is in view. It means much the same when the scene or the viewport changes size. */
export interface Camera {
  /** How far the middle of the view is from the middle of the scene. */
  readonly x: number;
  /** The height in the scene of the top of the view. */
  readonly y: number;
  readonly zoom: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}
