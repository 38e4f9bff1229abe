// A line, an arrow or a marker: a rectangle on the screen round two world points.
uniform mat4 projection;
uniform vec2 view_size;  // in the pixels that styles count in

layout(location = 0) in vec3 start;
layout(location = 1) in vec3 end;
layout(location = 2) in vec4 stroke_color;
layout(location = 3) in vec3 stroke_style;  // width, length of the head, thickness of a ring or -1 for no casing

out vec2 at;  // pixels along and across, from the start
flat out vec4 color;
flat out vec4 style;  // the last is the length

void main() {
    vec4 a = projection * vec4(start, 1.0), b = projection * vec4(end, 1.0);
    float past_a = a.z + a.w, past_b = b.z + b.w;  // how far each end is past the near plane
    if (past_a < 0.0 && past_b > 0.0) a = mix(a, b, past_a / (past_a - past_b));
    if (past_b < 0.0 && past_a > 0.0) b = mix(b, a, past_b / (past_b - past_a));
    vec2 from = 0.5 * view_size * a.xy / a.w, to = 0.5 * view_size * b.xy / b.w;
    float span = length(to - from);
    vec2 along = span > 1e-3 ? (to - from) / span : vec2(1.0, 0.0);

    float head = min(stroke_style.y, 0.7 * span);
    float margin = max(0.5 * stroke_style.x, 0.42 * head) + (stroke_style.x > 2.0 ? 2.0 : 0.75);
    bool far_end = (gl_VertexID & 1) == 1;
    at = vec2(far_end ? span + margin : -margin, gl_VertexID < 2 ? -margin : margin);
    color = stroke_color;
    style = vec4(stroke_style.x, head, stroke_style.z, span);

    float depth = far_end ? b.z / b.w : a.z / a.w;
    vec2 corner = from + at.x * along + at.y * vec2(-along.y, along.x);
    gl_Position = vec4(2.0 * corner / view_size, max(depth - 0.004 * (1.0 - depth), -1.0), 1.0);
    if (max(past_a, past_b) <= 0.0) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
}
