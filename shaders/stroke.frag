// Coverage from the distance to the stroke's edge. Bold strokes get a dark casing, to stand out on any colour.
uniform float sharpness;  // real pixels in each of the style's

in vec2 at;
flat in vec4 color;
flat in vec4 style;
out vec4 pixel;

void main() {
    float width = style.x, head = style.y, ring = style.z, span = style.w;
    float outside = length(vec2(at.x - clamp(at.x, 0.0, span - head), at.y)) - 0.5 * width;
    if (head > 0.0) outside = min(outside, max(span - head - at.x, 0.92 * abs(at.y) - 0.39 * (span - at.x)));
    if (ring > 0.0) outside = abs(outside + 0.5 * ring) - 0.5 * ring;
    float fill = clamp(0.5 - outside * sharpness, 0.0, 1.0);
    float casing = width > 2.0 && ring >= 0.0 ? 0.6 * clamp(0.5 - (outside - 1.0) * sharpness, 0.0, 1.0) : 0.0;
    float cover = fill + casing * (1.0 - fill);
    pixel = vec4(color.rgb * fill / max(cover, 1e-4), color.a * cover);
}
