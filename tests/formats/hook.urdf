<robot name="hook">
  <link name="hook">
    <collision>
      <geometry><mesh filename="bracket.gltf" scale="0.001 0.001 0.001"/></geometry>
    </collision>
  </link>
</robot>
